"""The main job. Data flows one way: read, align, evidence, verdict, review, output."""
