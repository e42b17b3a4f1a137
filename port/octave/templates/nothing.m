function varargout = NAME (varargin)
  % Does nothing. Whatever is asked for is a handle of a figure that does not exist.
  varargout = num2cell (ones (1, nargout));
end
