function x = flat(x)
  x = fminunc(@(x) sum((x - [1; 2]) .^ 4) + 1, x);
end
