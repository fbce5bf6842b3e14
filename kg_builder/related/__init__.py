"""Document profiles and their nearest neighbours."""
