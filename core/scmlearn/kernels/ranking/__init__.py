"""Linear algebra in one fixed order, for tables of points that rank well."""
