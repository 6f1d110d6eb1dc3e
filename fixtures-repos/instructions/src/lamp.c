/* One flash every ten seconds. */
int period_in_seconds = 10;
