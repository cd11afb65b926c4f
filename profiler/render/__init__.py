"""What every report is made of: tables, figures, pages and the files that they go to."""
