% Load a file in Octave's binary format.
variables = load ('-binary', 'binary.mat');

% Some builds load the matrices of a -float-binary file as zeros, with no error.
probe = [0.5, 2.5];
save ('-float-binary', 'probe.mat', 'probe');
probed = load ('probe.mat');
if ~isequal (probed.probe, probe)
  % Only a file of doubles keeps its size when it is saved again as doubles.
  save ('-binary', 'again.mat', '-struct', 'variables');
  suspect = @(v) iscell (v) || isstruct (v) || (isfloat (v) && numel (v) > 1 && ~nnz (v));
  if stat ('binary.mat').size ~= stat ('again.mat').size && any (structfun (suspect, variables))
    error ('this build of Octave misreads -float-binary files. Use another, or save the data with -v7');
  end
end
