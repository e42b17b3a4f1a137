function position = octport_position ()
  % How many draws this call has made, and how many bytes this job has printed.
  fflush (stdout);
  position = [octport_log('draws'), stat(octport_state('printed')).size];
end
