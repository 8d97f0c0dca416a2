"""A throwaway club and the people who use it, for the load and fault trials."""
