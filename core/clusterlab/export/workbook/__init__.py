"""The report as a workbook: Summary, Profiles, Rows and Method."""
