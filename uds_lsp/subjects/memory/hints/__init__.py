"""Which matches of a trigger deserve a hint: those with evidence of the fault."""
