"""The page shell and the figure style that every report shares."""
