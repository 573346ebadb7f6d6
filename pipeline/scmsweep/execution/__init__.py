"""Run jobs in this process or on Ray, and hand their results to whoever stores them."""
