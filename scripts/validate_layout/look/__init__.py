"""A blind look at two pictures: what the reviewer gets, and what its answer means."""
