"""Forces from the library: those that members keep, and the builder that challenges share."""
