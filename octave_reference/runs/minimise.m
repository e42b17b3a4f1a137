function [x, cost, info, output] = minimise(f, x0, options)
  % fminunc itself, on any objective.
  [x, cost, info, output] = fminunc(f, x0, options);
end
