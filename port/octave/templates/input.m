function value = input (prompt, varargin)
  answers = octport_state ('answers');
  if isempty (answers)
    error ('input("%s") has no answer. Give one in the case: answers = ["..."]', strtrim (prompt));
  end
  octport_state ('answers', answers(2:end));
  fputs (stdout, prompt);
  value = answers{1};
  if nargin < 2
    value = evalin ('caller', merge (isempty (value), '[]', ['(', value, ')']));
  end
end
