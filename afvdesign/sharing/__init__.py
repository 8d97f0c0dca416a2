"""What the Share menu offers. The designer and the library each decide who may ask for which design."""
