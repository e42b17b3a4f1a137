% Load a file in Octave's binary format.
variables = load ('-binary', 'binary.mat');

function found = holds_zeros (value)
  if isstruct (value)
    value = struct2cell (value);
  end
  if iscell (value)
    found = any (cellfun (@holds_zeros, value(:)));
  else
    found = isfloat (value) && numel (value) > 1 && ~nnz (value);
  end
end

% Some builds load the matrices of a -float-binary file as zeros, with no error.
probe = [0.5, 2.5];
save ('-float-binary', 'probe.mat', 'probe');
probed = load ('probe.mat');
if ~isequal (probed.probe, probe) && holds_zeros (variables)
  % Zeros that were saved as doubles take the same room when they are saved again.
  save ('-binary', 'again.mat', '-struct', 'variables');
  if stat ('binary.mat').size ~= stat ('again.mat').size
    error ('this build of Octave misreads -float-binary files. Use another, or save the data with -v7');
  end
end
