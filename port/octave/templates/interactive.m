function varargout = NAME (varargin)
  error ('NAME waits for a person, and nobody is here. Remove it, or use input');
end
