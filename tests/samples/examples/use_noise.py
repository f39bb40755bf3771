import noise
try:
  noise.normals(3)
except noise.CudaError as error:
  print('caught', error)
print(len(noise.normals(4)), 'normals')
try:
  noise.pick([1.5, 2.5], [1, 7])
except noise.CudaError as error:
  print('caught', error)
print('picked', noise.pick([1.5, 2.5], [1, 0]))
