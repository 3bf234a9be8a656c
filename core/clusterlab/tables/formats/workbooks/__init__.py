"""XLSX, XLS and ODS: values from calamine, and the styles that it does not tell of."""
