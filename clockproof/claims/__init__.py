"""Claims files: reading them, judging each claim, and summing up."""
