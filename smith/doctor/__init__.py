"""The checks behind `smith doctor`."""
