function status = fclose (file)
  % The harness's own streams stay open.
  if ischar (file)
    file = setdiff (fopen ('all'), octport_state ('streams'));
  end
  result = 0;
  for one = file(:)'
    result = builtin ('fclose', one);
  end
  if nargout > 0
    status = result;
  end
end
