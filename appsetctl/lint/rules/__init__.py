"""One module for each rule, named after its id. Each has a `RULE`."""
