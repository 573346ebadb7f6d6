"""Logistic fits and score tests, for tables of points and linear cards."""
