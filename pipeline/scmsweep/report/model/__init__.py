"""The part of a run's page that is about one model: its drawing, its record and its form."""
