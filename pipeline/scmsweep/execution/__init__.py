"""Run jobs on Ray and hand their results to whoever stores them."""
