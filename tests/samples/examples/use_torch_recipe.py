import os
import torch
from torch.utils.cpp_extension import load

load('recipe', ['examples/recipes/torch_extension.cu'], extra_include_paths=['include'],
     build_directory=os.environ['T'], is_python_module=False)
recipe = torch.ops.recipe
x = torch.arange(4.0, device='cuda')
limits = torch.full((4,), 2.0, device='cuda', dtype=torch.half)
indices = torch.tensor([0, 3], device='cuda')
graph = torch.cuda.CUDAGraph()
with torch.cuda.graph(graph):  # these are the operators' first calls
  recipe.clamp(x, limits)
  y = recipe.gather(x, indices)

for index, limit in (9, 2), (3, 2), (3, -1):
  indices[1], limits[0] = index, limit
  graph.replay()
  try:
    recipe.check_step()
    print('served', y.tolist(), flush=True)
  except RuntimeError as error:
    print('raised', error, flush=True)
os._exit(0)  # the destructors would fail, since the last step has left a sticky error
