"""What more than one job needs. Nothing here imports a job."""
