"""The scikit-learn estimators, and the catalogue of models."""
