"""The evolution strategy of Priesterjahn et al., for grid bots and hybrids."""
