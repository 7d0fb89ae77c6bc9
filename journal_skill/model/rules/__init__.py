"""The trader's if-then rules: conditions, and the plans and adjustments that are made of them."""
