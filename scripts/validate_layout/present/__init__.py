"""Results for people: pictures, lines, tables, notes entries and the report."""
