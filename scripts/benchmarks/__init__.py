"""Measurements of speed and memory. Each `@section` in this folder is offered by `benchmark`."""
