function words = NAME ()
  % As for a script that is run with no arguments. The options that started this Octave are not the script's.
  words = cell (0, 1);
end
