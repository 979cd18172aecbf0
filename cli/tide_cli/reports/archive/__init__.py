"""The card world's records, as blocks of a report."""
