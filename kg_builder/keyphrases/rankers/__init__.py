"""The five rankers of De Vita (2020), the fuzzy scoring of Modaresi and Conrad, and a bridge to pke."""
