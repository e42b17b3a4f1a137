function varargout = NAME (varargin)
  error ('octport:refused', 'NAME reaches the shell or the network, and was refused. Allow it with --allow-shell, or allow_shell = true in the case');
end
