function [f, g] = himmelblau(x)
  % Four minima, so the path decides which one is found.
  a = x(1) ^ 2 + x(2) - 11;
  b = x(1) + x(2) ^ 2 - 7;
  f = 1 + a ^ 2 + b ^ 2;
  g = [4 * x(1) * a + 2 * b; 2 * a + 4 * x(2) * b];
end
