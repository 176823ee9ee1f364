"""The grammar corrector."""
