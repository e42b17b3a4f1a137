function varargout = NAME (varargin)
  % Octave formats its own usage messages through the shell.
  callers = dbstack ();
  if numel (callers) < 2 || ~strcmp (callers(2).name, '__makeinfo__')
    error ('octport:refused', ['NAME reaches the shell or the network, and was refused. ', ...
                               'Allow it with --allow-shell, or allow_shell = true in the case']);
  end
  [varargout{1:nargout}] = builtin ('NAME', varargin{:});
end
