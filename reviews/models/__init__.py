from reviews.models import archive, club

__all__ = ["archive", "club"]
