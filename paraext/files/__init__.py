"""Users' files: reading lines, records and tables, and replacing only paraext's own."""
