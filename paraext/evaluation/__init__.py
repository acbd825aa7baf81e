"""Evaluation (Regneri & Wang, section 6): sampling pairs to label, scoring runs, and tuning."""
