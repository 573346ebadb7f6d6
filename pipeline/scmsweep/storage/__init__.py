"""Run folders: on a disk or behind any URI that Arrow opens."""
