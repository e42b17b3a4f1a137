function delete (varargin)
  % Removes files. A handle is of a figure that does not exist, so it needs nothing.
  for pattern = varargin(cellfun ('ischar', varargin))
    cellfun (@unlink, glob (pattern{1}));
  end
end
