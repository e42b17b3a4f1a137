function [f, g] = bowl(x)
  % A smooth bowl for an x of any shape, steeper in each variable than in the one before.
  k = reshape(1:numel(x), size(x));
  f = sum(k(:) .* cosh(x(:) - sin(k(:))));
  g = k .* sinh(x - sin(k));
end
