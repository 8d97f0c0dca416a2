from afvdesign.models.library import Card, Revision, Vehicle, Viewer, Visibility

__all__ = ["Card", "Revision", "Vehicle", "Viewer", "Visibility"]
