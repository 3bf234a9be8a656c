"""What every other part stands on: errors, array types, parameters, wording, work and files."""
