function octport_setup ()
  % Prepare a new Octave, and save what it is in about.mat.
  folders = strsplit (path (), pathsep ());
  % octave_kernel's own pause and input would win over the stand-ins.
  rmpath (folders{~cellfun ('isempty', regexp (folders, '[\\/]octave_kernel$'))});
  warning ('off', 'all');
  crash_dumps_octave_core (false);
  max_recursion_depth (256);
  % Otherwise `addpath` reloads a function that was written within the last second, and it loses its persistent state.
  ignore_function_time_stamp ('all');
  % Handles taken now still reach Octave's own functions once stand-ins hide them.
  octport_state ('real', struct ('randi', @randi, 'hist', @hist, 'fminunc', @fminunc));
  addpath (fullfile (pwd (), 'always'));
  Octave = version ();
  BLAS = version ('-blas');
  save ('-v6', 'about.mat', 'Octave', 'BLAS');
end
