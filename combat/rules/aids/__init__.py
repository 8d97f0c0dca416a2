"""The magazines' smaller referee aids."""
